"""Alembic's entry point. `store.files.migrate` hands over a connection whose transaction is already open."""

from alembic import context

from kpdesk.store.schema import metadata

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=metadata,
    render_as_batch=True,
    transactional_ddl=True,
)
context.run_migrations()
