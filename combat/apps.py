from django.apps import AppConfig


class CombatConfig(AppConfig):
    name = "combat"

    def ready(self) -> None:
        # It listens for characters that leave their campaign.
        from combat.actions import departures  # noqa: F401
