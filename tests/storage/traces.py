"""Everything that an installation's storage holds, as bytes, read without the app."""

import zlib

import sqlalchemy as sa

from agent.storage.schema import turns


def stored(app, redis=None):
    with app.db.connect() as connection:
        found = [zlib.decompress(packed) for packed in connection.scalars(sa.select(turns.c.record)) if packed]
    found += [path.read_bytes() for path in app.settings.home.rglob("*") if path.is_file()]
    if app.db.dialect.name == "postgresql":
        import psycopg

        with psycopg.connect(app.settings.database_url) as connection:
            for (table,) in connection.execute("SELECT tablename FROM pg_tables WHERE schemaname='public'").fetchall():
                with connection.cursor().copy(f'COPY "{table}" TO STDOUT (FORMAT binary)') as copy:
                    found += map(bytes, copy)
    if redis:
        client = redis.client()
        found += [key + (client.get(key) if client.type(key) == b"string" else b"") for key in client.scan_iter()]
    return b"\n".join(found)
