"""The models that a library holds, and which one it uses.

This lives in the store, not in a table, so that a command that stores nothing never opens the database.
"""

import hashlib
import io
import tempfile
from functools import lru_cache
from pathlib import Path

from pydantic import BaseModel

from earmark_core.errors import NotFoundError
from earmark_core.storage import Store
from earmark_recognizer.models.catalogue import BUILT_IN, BUILT_IN_FOLDER, CATALOGUE, fetch_model
from earmark_recognizer.models.manifest import MANIFEST_FILE
from earmark_recognizer.models.sound_model import SoundModel
from earmark_recognizer.schemas import ModelList, ModelSummary

ACTIVE_KEY = "models/active.json"
CARDS_FOLDER = "models/cards"


class ShelvedModel(BaseModel):
    """Written after the model's files, so a model with a card is whole. The built-in one has no folder key."""

    name: str
    description: str = ""
    licence: str = ""
    folder_key: str | None = None


class Shelf:
    def __init__(self, store: Store) -> None:
        self._store = store

    def active(self) -> ShelvedModel:
        try:
            return ShelvedModel.model_validate_json(self._store.get(ACTIVE_KEY))
        except FileNotFoundError:
            return ShelvedModel(name=BUILT_IN)

    def load(self, folder_key: str | None) -> SoundModel:
        return _load(self._store.local_folder(folder_key) if folder_key else BUILT_IN_FOLDER)

    def list(self) -> ModelList:
        shelved, active_name = self._shelved(), self.active().name
        models = [
            ModelSummary(
                name=name,
                description=entry.description,
                licence=entry.licence,
                download_mb=CATALOGUE[name].download_mb if name in CATALOGUE else 0,
                fetched=name in shelved,
                active=name == active_name,
            )
            for name in CATALOGUE | shelved
            for entry in [CATALOGUE.get(name) or shelved[name]]
        ]
        return ModelList(models=models)

    def fetch(self, name: str) -> ShelvedModel:
        """Download a model unless the library has it."""
        shelved = self._shelved()
        if name in shelved:
            return shelved[name]
        if name not in CATALOGUE:
            raise NotFoundError(f"There is no model named {name}. Choose from: {', '.join(CATALOGUE | shelved)}.")
        with tempfile.TemporaryDirectory() as scratch:
            return self.take_folder(fetch_model(name, Path(scratch) / "model"), name)

    def take_folder(self, folder: Path, name: str | None = None) -> ShelvedModel:
        """Copy a model folder into the library, so that every replica has it and later edits don't reach it."""
        model = SoundModel(folder)
        name = name or (model.id if model.manifest.name in CATALOGUE else model.manifest.name)
        folder_key = f"models/files/{_safe(model.id)}"
        for file_name in (*model.manifest.files, MANIFEST_FILE):
            with (folder / file_name).open("rb") as file:
                self._store.put_file(f"{folder_key}/{file_name}", file)
        manifest = model.manifest
        card = ShelvedModel(
            name=name, description=manifest.description, licence=manifest.licence, folder_key=folder_key
        )
        self._put(f"{CARDS_FOLDER}/{_safe(name)}.json", card)
        return card

    def activate(self, card: ShelvedModel) -> None:
        self._put(ACTIVE_KEY, card)

    def _put(self, key: str, card: ShelvedModel) -> None:
        self._store.put_file(key, io.BytesIO(card.model_dump_json().encode()))

    def _shelved(self) -> dict[str, ShelvedModel]:
        cards = (ShelvedModel.model_validate_json(self._store.get(key)) for key in self._store.keys(CARDS_FOLDER))
        return {BUILT_IN: ShelvedModel(name=BUILT_IN)} | {card.name: card for card in cards}


@lru_cache(maxsize=2)
def _load(folder: Path) -> SoundModel:
    return SoundModel(folder)


def _safe(name: str) -> str:
    """A manifest can hold any name, so none becomes part of a key."""
    return hashlib.sha256(name.encode()).hexdigest()[:16]
