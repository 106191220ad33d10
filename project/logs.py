import logging
import re

# Invitation, reset and first-admin links all carry their secret as one long part of the path.
TOKEN_IN_PATH = re.compile(r"(?<=/)[\w:=-]{16,}")


class WithoutTokens(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:
        return TOKEN_IN_PATH.sub("[hidden]", super().formatMessage(record))
