"""Passes connections from one loopback port to another, and keeps the count of bytes sent back in a file."""

import asyncio
import sys
from contextlib import suppress
from pathlib import Path


async def relay(port, target_port, count_file):
    returned = 0

    async def pump(reader, writer, is_counted):
        nonlocal returned
        with suppress(ConnectionError):
            while data := await reader.read(1 << 20):
                if is_counted:
                    returned += len(data)
                    count_file.write_text(str(returned))
                writer.write(data)
                await writer.drain()
        writer.close()

    async def serve(reader, writer):
        answers, requests = await asyncio.open_connection("127.0.0.1", target_port)
        await asyncio.gather(pump(reader, requests, False), pump(answers, writer, True))

    async with await asyncio.start_server(serve, "127.0.0.1", port) as server:
        count_file.write_text("0")
        await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(relay(int(sys.argv[1]), int(sys.argv[2]), Path(sys.argv[3])))
