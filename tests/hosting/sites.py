"""Looking into a site that is not the test's own database."""

import json
import re
import sqlite3
import threading
from contextlib import closing, contextmanager, suppress
from http.client import HTTPException
from itertools import count


def shell(site, code):
    """Runs Python inside the site, and returns what it prints."""
    return site.run("shell", "-v0", "-c", f"import json; from django.db import connection\n{code}").stdout


def sheets(site):
    return json.loads(shell(site, "from tests.world import every_sheet; print(json.dumps(every_sheet()))"))


def contents(site):
    """Every row, by Django's own serializer, which shares no code with our backups."""
    rows = json.loads(site.run("dumpdata", "--exclude", "sessions").stdout)
    return {(row["model"], row["pk"]): row["fields"] for row in rows}


def sql(file, statement):
    with closing(sqlite3.connect(file)) as database, database:
        return database.execute(statement).fetchall()


class Payments:
    """Pays a character one credit at a time. Each payment changes a row and logs an event that names it."""

    def __init__(self, character):
        self.character, self.numbers, self.acknowledged, self.refused = character, count(), set(), []

    def pay(self, visitor):
        reason = f"payment-{next(self.numbers)}"
        fields = {"amount": 1, "change": 1, "reason": reason}
        reply = visitor.post(f"/characters/{self.character}/do/credits/", fields, htmx=True)
        if reply.status == 204:
            self.acknowledged.add(reason)
        else:
            self.refused.append(reply)
        return reply

    @contextmanager
    def streaming(self, visitors):
        """Each visitor keeps paying until the block ends or its server goes."""
        stop = threading.Event()

        def keep_paying(visitor):
            with suppress(OSError, HTTPException):
                while not stop.is_set():
                    self.pay(visitor)

        threads = [threading.Thread(target=keep_paying, args=[visitor]) for visitor in visitors]
        for thread in threads:
            thread.start()
        try:
            yield
        finally:
            stop.set()
            for thread in threads:
                thread.join()

    def stored_in(self, file):
        """The payments in a SQLite file, after checking that it is sound and that none is half made."""
        assert sql(file, "PRAGMA integrity_check") == [("ok",)]
        assert sql(file, "PRAGMA foreign_key_check") == []
        texts = sql(file, "SELECT text FROM characters_event WHERE text LIKE '%payment-%'")
        [(credits,)] = sql(file, f"SELECT credits FROM characters_character WHERE id = {self.character}")
        assert credits == len(texts)
        return {re.search(r"payment-\d+", text)[0] for (text,) in texts}
