"""Sound effects, music and speech from Debian packages."""

import random
import re
import subprocess
import tarfile
import tempfile
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from earmark_recognizer.training.folders import SAMPLE_RATE_HZ, Labels, group_by_name
from earmark_recognizer.training.gathering.clips import Clip, Samples, decode_all

AUDIO_SUFFIXES = {".flac", ".g722", ".mp3", ".oga", ".ogg", ".opus", ".wav"}
KEPT_SUFFIXES = AUDIO_SUFFIXES | {".mid", ".sf2", ".sf3"}
ARCHIVE_SUFFIXES = {".pk3", ".zip", ".dat"}

# The most files to take from each package.
EFFECT_PACKAGES = {
    "0ad-data": 1000,
    "btanks-data": 100,
    "caveexpress-data": 50,
    "extremetuxracer-data": 20,
    "flare-game": 120,
    "flightgear-data-base": 200,
    "freeciv-data": 20,
    "freecol": 60,
    "freedroidrpg-data": 150,
    "hedgewars-data": 400,
    "hydrogen-drumkits": 200,
    "linphone-common": 20,
    "lmms-common": 200,
    "lomiri-sounds": 60,
    "lugaru-data": 80,
    "megaglest-data": 500,
    "micropolis-data": 50,
    "openarena-data": 200,
    "opencity-data": 30,
    "scorched3d-data": 80,
    "simutrans-pak64": 50,
    "sonic-pi-samples": 170,
    "sound-theme-freedesktop": 30,
    "supertuxkart-data": 130,
    "tuxpaint-stamps-default": 400,
    "ufoai-sound": 500,
    "unknown-horizons": 60,
    "wesnoth-1.16-data": 290,
    "widelands-data": 150,
    "wordwarvi-sound": 60,
}
MUSIC_PACKAGES = {
    "drascula-music": 20,
    "fretsonfire-songs-muldjord": 8,
    "fretsonfire-songs-sectoid": 8,
    "hyperrogue-music": 12,
    "wesnoth-1.16-music": 30,
    "xmoto-data": 8,
}
SPEECH_PACKAGES = (
    "asterisk-core-sounds-en-g722",
    "asterisk-core-sounds-fr-g722",
    "asterisk-core-sounds-it-g722",
    "fillets-ng-data-cs",
    "fillets-ng-data-nl",
    "ktuberling-data",
    "tuxpaint-stamps-default",
)
# Tux Paint's spoken descriptions count as speech, and not as effects.
SPOKEN = re.compile(r"_desc|stamps/symbols/(alphabets|math)/")
LANGUAGE = re.compile(r"_desc_?(\w*)$")
UTTERANCES_PER_SPEAKER = 36
UTTERANCES_PER_CLIP = 4


def unpack(package: str, cache: Path) -> Path:
    """Download a package and keep its audio, including audio inside zip archives. Nothing is installed."""
    folder = cache / package
    if folder.exists():
        return folder
    cache.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cache) as scratch:
        subprocess.run(["apt-get", "download", "-qq", package], cwd=scratch, check=True)
        files = Path(scratch, "files")
        files.mkdir()
        command = ["dpkg-deb", "--fsys-tarfile", str(next(Path(scratch).glob("*.deb")))]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as dpkg, tarfile.open(None, "r|", dpkg.stdout) as tar:
            for member in tar:
                if member.isfile() and Path(member.name).suffix.lower() in KEPT_SUFFIXES | ARCHIVE_SUFFIXES:
                    tar.extract(member, files, filter="data")
        for path in [path for path in files.rglob("*") if path.suffix in ARCHIVE_SUFFIXES]:
            if zipfile.is_zipfile(path):
                with zipfile.ZipFile(path) as archive:
                    names = [name for name in archive.namelist() if Path(name).suffix in AUDIO_SUFFIXES]
                    archive.extractall(path.with_suffix(""), names)
            path.unlink()
        files.rename(folder)
    return folder


def audio_files(package: str, cache: Path) -> list[Path]:
    return sorted(path for path in unpack(package, cache).rglob("*") if path.suffix.lower() in AUDIO_SUFFIXES)


def sample_packages(most_files: dict[str, int], cache: Path) -> Iterator[Clip]:
    for package, limit in most_files.items():
        paths = [path for path in audio_files(package, cache) if not SPOKEN.search(path.as_posix())]
        for path, samples in decode_all(random.Random(0).sample(paths, min(limit, len(paths)))):
            name = f"{package}/{path.parent.name}/{path.stem}"
            yield Clip(name, samples, Labels(group=group_by_name(f"{name}.wav")))


def speech(cache: Path) -> Iterator[Clip]:
    """Utterances of one speaker joined into running speech, and many speakers mixed into babble."""
    rng = random.Random(0)
    talk: list[Samples] = []
    for speaker, paths in _utterances_by_speaker(cache).items():
        chosen = rng.sample(paths, min(UTTERANCES_PER_SPEAKER, len(paths)))
        utterances = [samples for _, samples in decode_all(chosen)]
        for first in range(0, len(utterances), UTTERANCES_PER_CLIP):
            talk.append(np.concatenate(utterances[first : first + UTTERANCES_PER_CLIP])[: 10 * SAMPLE_RATE_HZ])
            yield Clip(f"{speaker}/{first}", talk[-1], Labels(("Speech",), group=speaker))
    for number in range(40):
        voices = [
            np.resize(np.roll(voice, rng.randrange(len(voice))), 8 * SAMPLE_RATE_HZ)
            for voice in rng.sample(talk, rng.randint(5, 24))
        ]
        babble = np.sum([voice * rng.uniform(0.3, 1) / (voice.std() + 1e-6) for voice in voices], axis=0)
        classes = ("Hubbub, speech noise, speech babble", "Chatter", "Crowd")
        yield Clip(f"babble/{number}", babble, Labels(classes, group=f"babble {number}"))


def _utterances_by_speaker(cache: Path) -> dict[str, list[Path]]:
    speakers = defaultdict(list)
    for package in SPEECH_PACKAGES:
        for path in audio_files(package, cache):
            if package.startswith("tuxpaint"):
                if language := LANGUAGE.search(path.stem):
                    speakers[f"{package}-{language[1]}"].append(path)
            elif package.startswith("fillets"):
                # Lines are named `level-actor-line`; split the two main actors' many lines by the level's initial.
                parts = path.stem.split("-")
                if len(parts) > 2 and parts[1] in ("m", "v"):
                    speakers[f"{package}-{parts[1]}-{ord(parts[0][0]) % 3}"].append(path)
            else:
                speakers[f"{package}-{path.parent.name if package.startswith('ktuberling') else ''}"].append(path)
    return speakers
