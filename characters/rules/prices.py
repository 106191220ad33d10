"""What an item costs, by how it is come by."""

from characters.rules.entries import Item

MARKETS = {
    "list": "List price",
    "licensed": "With license fee",
    "black": "Black market",
    "free": "Free: found or given",
}
# By availability: the license fee in percent, and the black market's multiple.
_CONTROLS = {"licensed": (5, 2), "restricted": (10, 3), "military": (20, 4), "illegal": (50, 5)}


def price(item: Item, market: str) -> int | None:
    """None for something that is not for sale."""
    if market == "free":
        return 0
    if item.cost is None:
        return None
    availability = item.availability.casefold()
    fee, multiple = next((terms for word, terms in _CONTROLS.items() if word in availability), (0, 1))
    return {"licensed": item.cost + item.cost * fee // 100, "black": item.cost * multiple}.get(
        market, item.cost
    )
