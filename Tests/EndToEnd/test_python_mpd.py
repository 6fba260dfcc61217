"""python-mpd2, the library under Home Assistant and mpDris2."""

import asyncio

from harness.waiting import PATIENCE
from mpd.asyncio import MPDClient


def test_the_asyncio_client_idles_beside_another_clients_edits(server, client):
    async def follow():
        watcher = MPDClient()
        await watcher.connect("127.0.0.1", server.port)
        heard = asyncio.Queue[str]()

        async def listen():
            async for subsystems in watcher.idle():
                for subsystem in subsystems:
                    heard.put_nowait(subsystem)

        async def hear(subsystem):
            while await heard.get() != subsystem:
                pass

        listener = asyncio.create_task(listen())
        # Each query interrupts the idle with noidle, and the next edit races with its return.
        for count, name in enumerate("abcdef", 1):
            client("add", f"long/{name}.flac")
            assert (await watcher.status())["playlistlength"] == str(count)
            await hear("playlist")
        client("setvol", 30)
        await hear("mixer")
        client("save", "evening")
        await hear("stored_playlist")
        assert list(await watcher.listplaylist("evening")) == client.queue()
        client("sticker set song long/a.flac rating 8")
        await hear("sticker")
        assert await watcher.sticker_list("song", "long/a.flac") == {"rating": "8"}
        cover = await watcher.albumart("art/both/song.flac")
        assert cover["binary"] == (server.music / "art/both/cover.png").read_bytes()
        assert not listener.done()
        listener.cancel()
        watcher.disconnect()

    asyncio.run(asyncio.wait_for(follow(), PATIENCE))
