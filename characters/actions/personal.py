"""Saving notes and portraits."""

import hashlib
import io
from typing import IO

from PIL import Image, ImageOps

from characters.actions.write import Actor, Write, character_write, check_limits
from characters.models import Character, Notes, Portrait
from characters.models.personal import VersionedText
from characters.rules.refusal import Refusal

# Text is saved as it is typed, so only a deletion of this many characters is worth an event to undo.
NOTABLE_DELETION = 200
MOST_PORTRAIT_BYTES = 15 * 1024 * 1024
MOST_PORTRAIT_PIXELS = 52_000_000
PORTRAIT_SIDE = 512
PORTRAIT_FORMATS = ("JPEG", "PNG", "WEBP", "GIF")


def save_text(write: Write, row: VersionedText, text: str, version: str, title: str, discard: bool) -> None:
    """Store text that was edited from `version`. What someone else saved meanwhile is set aside.

    `discard` first drops whatever was set aside before.
    """
    if discard and row.displaced:
        write.update(row, displaced="")
        write.log("notes", f"The other version of {title} is discarded")
    text = text.replace("\r\n", "\n")
    if text == row.text:
        return
    displaced = row.displaced
    if version != row.version and row.text:
        displaced = f"{row.text}\n\n———\n\n{displaced}" if displaced else row.text
    if len(row.text) - len(text) >= NOTABLE_DELETION:
        write.update(row, text=text, displaced=displaced)
        write.log("notes", f"Text deleted from {title}")
    else:
        row.text, row.displaced = text, displaced
        check_limits(row)
        row.save()


def save_notes(actor: Actor, character_id: int, text: str, version: str, discard: bool = False) -> Notes:
    with character_write(actor, character_id) as write:
        notes, _ = Notes.objects.get_or_create(character=write.character)
        save_text(write, notes, text, version, f"{write.character}’s notes", discard)
        return notes


def encoded_portrait(file: IO[bytes]) -> bytes:
    """A small square WebP, with none of the file's own bytes or metadata."""
    try:
        image: Image.Image = Image.open(file, formats=PORTRAIT_FORMATS)
        if image.width * image.height > MOST_PORTRAIT_PIXELS:
            raise Image.DecompressionBombError
        image.draft("RGB", (PORTRAIT_SIDE, PORTRAIT_SIDE))
        upright = ImageOps.exif_transpose(image).convert("RGBA")
    except Image.DecompressionBombError:
        raise Refusal(f"A portrait can have at most {MOST_PORTRAIT_PIXELS // 10**6} megapixels.") from None
    except (OSError, ValueError, SyntaxError):
        raise Refusal("That file is not a JPEG, PNG, WebP or GIF image that can be read.") from None
    side = min(PORTRAIT_SIDE, *upright.size)
    # Faces are nearer the top of a tall picture than its middle.
    square = ImageOps.fit(upright, (side, side), centering=(0.5, 0.15))
    square.info = {}
    square.save(encoded := io.BytesIO(), "WEBP", quality=80)
    return encoded.getvalue()


def store_portrait(character: Character, image: bytes) -> None:
    """`image` comes from `encoded_portrait`."""
    digest = hashlib.blake2s(image, digest_size=8).hexdigest()
    Portrait.objects.update_or_create(character=character, defaults={"image": image, "digest": digest})


def set_portrait(actor: Actor, character_id: int, image: bytes | None) -> None:
    """None removes it. The log keeps no images, so neither can be undone."""
    with character_write(actor, character_id) as write:
        if image:
            store_portrait(write.character, image)
        else:
            Portrait.objects.filter(character=write.character).delete()
        write.log("portrait", f"{write.character}’s portrait is {'changed' if image else 'removed'}")
