"""CED and CLAP are stood in for by small graphs with the same inputs and outputs, served by a local hub."""

import dataclasses
import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from tokenizers import Padding, Tokenizer
from tokenizers.models import WordPiece
from tokenizers.pre_tokenizers import Whitespace

from earmark_core.errors import EarmarkError
from earmark_recognizer.models.catalogue import BUILT_IN, CATALOGUE, CLAP_GRAPH, CLAP_TEXT, fetch_model
from earmark_recognizer.models.sound_model import SoundModel

CED_NAMES = ["Speech", "Male speech, man speaking", "Bark", *(f"Other {number}" for number in range(524))]


@pytest.fixture
def hub(monkeypatch):
    """The files on offer, by the path of their address."""
    files = {}

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            body = files.get(self.path)
            self.send_response(403 if body is None else 200)
            self.send_header("Content-Length", str(len(body or b"")))
            self.send_header("ETag", hashlib.sha256(body or b"").hexdigest())
            self.send_header("X-Repo-Commit", self.path.partition("/resolve/")[2][:40])
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(files.get(self.path, b""))

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        yield files
        server.shutdown()


def offer(hub, name, files):
    entry = CATALOGUE[name]
    hub.update({f"/{entry.repository}/resolve/{entry.revision}/{path}": body for path, body in files.items()})


@pytest.fixture
def ced_files(onnx_bytes):
    graph = onnx_bytes(
        """ced (float[batch, samples] waveform) => (float[batch, 527] logits) {
            peak = ReduceMax<axes = [1]>(waveform)
            logits = Mul(peak, gains)
        }""",
        gains=np.eye(1, 527, 2, dtype=np.float32),
    )
    return {"model.onnx": graph, "config.json": json.dumps({"id2label": dict(enumerate(CED_NAMES))}).encode()}


@pytest.fixture
def clap_files(onnx_bytes):
    """Sound is embedded as its loudest mel band, and the words `low` and `high` as ranges of bands."""
    audio = onnx_bytes(
        """audio (float[batch, 1, 1001, 64] input_features) => (float[batch, 512] audio_embeds) {
            spectrum = ReduceMean<axes = [1, 2], keepdims = 0>(input_features)
            loudest = Softmax(spectrum)
            audio_embeds = MatMul(loudest, spread)
        }""",
        spread=3 * np.eye(64, 512, dtype=np.float32),
    )
    table = np.zeros((4, 512), np.float32)
    table[1, 100], table[2, :20], table[3, 40:64] = 1, 1, 1
    text = onnx_bytes(
        """text (int64[batch, tokens] input_ids) => (float[batch, 512] text_embeds) {
            vectors = Gather(table, input_ids)
            text_embeds = ReduceMean<axes = [1], keepdims = 0>(vectors)
        }""",
        table=table,
    )
    tokenizer = Tokenizer(WordPiece({"[UNK]": 0, "[PAD]": 1, "low": 2, "high": 3}, unk_token="[UNK]"))
    tokenizer.pre_tokenizer = Whitespace()
    tokenizer.padding = Padding(length=40, pad_id=1)
    return {CLAP_GRAPH.file: audio, CLAP_TEXT.file: text, CLAP_TEXT.tokenizer: tokenizer.to_str().encode()}


def tone(frequency_hz, rate_hz):
    time_s = np.arange(3 * rate_hz) / rate_hz
    hiss = np.random.default_rng(0).normal(0, 1e-5, len(time_s))
    return (0.5 * np.sin(2 * np.pi * frequency_hz * time_s) + hiss).astype(np.float32)


@pytest.mark.parametrize("name", ["ced-tiny", "ced-base"])
def test_ced_labels_and_the_built_in_model_embeds(hub, ced_files, name, built_in, tmp_path, monkeypatch):
    offer(hub, name, ced_files)
    checksums = {path: hashlib.sha256(body).hexdigest() for path, body in ced_files.items()}
    monkeypatch.setitem(CATALOGUE, name, dataclasses.replace(CATALOGUE[name], files=checksums))
    model = SoundModel(fetch_model(name, tmp_path / "models" / name))
    [analysis] = model.analyse([tone(1000, 16_000)])
    scores = {
        model.class_names[class_id]: score for class_id, score in zip(model.class_ids, analysis.scores[0], strict=True)
    }
    assert (scores["Bark"], scores["Dog"], scores["Speech"]) == pytest.approx((0.5, 0.5, 0), abs=1e-3)
    np.testing.assert_array_equal(analysis.embeddings, built_in.analyse([tone(1000, 16_000)])[0].embeddings)
    assert [path.name for path in (tmp_path / "models").iterdir()] == [name]


def test_clap_matches_text_to_sound_and_the_built_in_model_labels(hub, clap_files, built_in, tmp_path):
    offer(hub, "clap", clap_files)
    model = SoundModel(fetch_model("clap", tmp_path / "clap"))
    assert (model.sample_rate_hz, model.reads_text, model.class_ids) == (48_000, True, built_in.class_ids)
    low, high = model.analyse([tone(400, 48_000), tone(6000, 48_000)])
    sounds = np.stack([low.embeddings[0], high.embeddings[0]])
    texts = np.stack([model.embed_text("a low hum"), model.embed_text("high " * 1000)])
    assert np.linalg.norm([*sounds, *texts], axis=1) == pytest.approx(1)
    assert (texts @ sounds.T > 0.1).tolist() == [[True, False], [False, True]]
    assert not texts[:, 100].any(), "padding reached the graph"
    assert low.scores[0].argmax() == built_in.analyse([tone(400, 16_000)])[0].scores[0].argmax()


def test_the_built_in_model_is_copied_without_the_hub(hub, built_in, tmp_path):
    assert SoundModel(fetch_model(BUILT_IN, tmp_path / "copy")).id == built_in.id


def test_a_refused_download_names_the_file_and_keeps_the_old_model(hub, built_in, tmp_path):
    fetch_model(BUILT_IN, tmp_path / "model")
    with pytest.raises(EarmarkError, match=r"Can't download config\.json of mispeech/ced-tiny.*403"):
        fetch_model("ced-tiny", tmp_path / "model")
    assert [SoundModel(path).id for path in tmp_path.iterdir()] == [built_in.id]


def test_other_weights_than_the_pinned_ones_are_refused(hub, ced_files, tmp_path):
    offer(hub, "ced-tiny", ced_files)
    with pytest.raises(EarmarkError, match="checksum"):
        fetch_model("ced-tiny", tmp_path / "model")
    assert not list(tmp_path.iterdir())


def test_a_model_replaces_a_model_but_nothing_else(hub, clap_files, tmp_path):
    offer(hub, "clap", clap_files)
    fetch_model(BUILT_IN, tmp_path / "model")
    assert SoundModel(fetch_model("clap", tmp_path / "model")).reads_text
    with pytest.raises(EarmarkError, match="not a model folder"):
        fetch_model(BUILT_IN, tmp_path)


def test_an_unknown_name_lists_the_choices(tmp_path):
    with pytest.raises(EarmarkError, match="built-in, ced-tiny, ced-base, clap"):
        fetch_model("ced", tmp_path / "model")
