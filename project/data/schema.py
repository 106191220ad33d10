"""How a database's migration history compares with this program's."""

from django.core.management import CommandError, call_command
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.state import ProjectState


class History:
    """Refuses a database that a newer Datapad has migrated: this one could misread or damage it."""

    def __init__(self, alias: str = DEFAULT_DB_ALIAS, called: str = "The database") -> None:
        self.alias = alias
        self.executor = MigrationExecutor(connections[alias])
        loader = self.executor.loader
        self.applied = set(loader.applied_migrations)
        squashed = {old for migration in loader.disk_migrations.values() for old in migration.replaces}
        if unknown := self.applied - set(loader.disk_migrations) - squashed:
            raise CommandError(
                f"{called} comes from a newer Datapad (it has the migration {'.'.join(min(unknown))}). "
                "Upgrade Datapad, or restore a backup that this version made."
            )

    @property
    def behind(self) -> bool:
        return bool(self.executor.migration_plan(self.executor.loader.graph.leaf_nodes()))

    def catch_up(self) -> None:
        if self.behind:
            call_command("migrate", database=self.alias, interactive=False, verbosity=0)

    def rebuild_in(self, alias: str) -> ProjectState:
        """Gives an empty database the same tables and history, and returns the models as they then stand."""
        other = MigrationExecutor(connections[alias])
        everything = other.migration_plan(other.loader.graph.leaf_nodes())
        plan = [step for step in everything if (step[0].app_label, step[0].name) in self.applied]
        return other.migrate([], plan=plan)
