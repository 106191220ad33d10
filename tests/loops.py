import asyncio
from concurrent.futures import ThreadPoolExecutor


def run(steps):
    # In a thread of its own, because the browser tests leave a loop running in this one.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, asyncio.wait_for(steps(), 20)).result()
