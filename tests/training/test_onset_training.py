import numpy as np
import pytest
import torch

from earmark_onset.features import SAMPLE_RATE_HZ, extract_features
from earmark_onset.model import BUILT_IN_FOLDER, MARGIN_FRAMES, Manifest, OnsetModel, locate
from earmark_onset.peaks import keep_strong
from earmark_onset.training import experiment
from earmark_onset.training.__main__ import main
from earmark_onset.training.export import export_model, load_network
from earmark_onset.training.loop import activator
from earmark_onset.training.networks import ARCHITECTURES
from tests import sounds
from tests.onset.knocks import knocks
from tests.server import json_lines, run_earmark


@pytest.fixture(scope="module")
def speech():
    return sounds.speech(rate_hz=SAMPLE_RATE_HZ)


@pytest.fixture
def own_folder(tmp_path):
    """Its owner labels knocks and not the beeps between them, in a spreadsheet."""
    for seed in range(4):
        times_s = np.arange(4) + np.random.default_rng(seed).uniform(0.1, 0.3, 4)
        beeps = np.tile(np.r_[sounds.silence(0.6), sounds.tone(0.2, 5000), sounds.silence(0.2)], 4)
        path = sounds.write_wav(tmp_path / "own" / f"take {seed}.wav", knocks(times_s, 4) + beeps)
        rows = "".join(f"{time_s:.3f};knock\r\n".replace(".", ",") for time_s in times_s)
        path.with_suffix(".csv").write_text(f"Time;Label\r\n{rows}", "utf-8-sig")
    sounds.write_wav(tmp_path / "own" / "unlabelled.wav", sounds.tone(1))
    return tmp_path / "own"


@pytest.mark.parametrize(("name", "weights"), [("ar3", 2e6), ("ar4", 8.5e5)])
def test_the_papers_networks_have_its_number_of_weights(name, weights):
    assert sum(one.numel() for one in ARCHITECTURES[name]().parameters()) == pytest.approx(weights, rel=0.04)


@pytest.mark.parametrize("name", ARCHITECTURES)
def test_torch_and_onnx_agree(name, speech, tmp_path):
    torch.manual_seed(0)
    network, (features, _) = ARCHITECTURES[name](), extract_features(speech[: 2 * SAMPLE_RATE_HZ])
    torch.optim.swa_utils.update_bn([torch.from_numpy(features[None])], network)
    network.eval()
    manifest = Manifest(name=name, architecture=name, licence="", reach_frames=network.reach, threshold=0.5)
    export_model(network, manifest, [features], tmp_path)
    expected = activator(network)(features)
    exported = OnsetModel(tmp_path).activation(features)
    assert np.corrcoef(exported[20:-20], expected[20:-20])[0, 1] > 0.98
    assert np.abs(exported - expected).mean() < 0.1 * expected.mean()


def test_the_built_in_graph_is_the_built_in_weights(speech):
    model = OnsetModel()
    network = load_network(BUILT_IN_FOLDER, model.manifest.architecture)
    features, _ = extract_features(speech, MARGIN_FRAMES)
    activation = activator(network)(features)
    assert np.abs(model.activation(features) - activation).mean() < 0.004
    clear_s = keep_strong(locate(activation, model.manifest.threshold, 99), 0.35)["time_s"]
    assert len(clear_s) > 5
    assert np.abs(clear_s[:, None] - keep_strong(model.peaks(speech))["time_s"]).min(axis=1).max() < 0.005


def test_a_users_own_folder_teaches_the_model_that_the_command_then_uses(own_folder, tmp_path, capsys):
    options = "--start-from built-in --minutes 0.12 --phrases 0 --scenes 0 --paper-variants 1 --realign"
    main([str(own_folder), "--out", str(tmp_path / "mine"), *options.split()])
    said = capsys.readouterr()
    assert "unlabelled.wav" in said.err
    assert "Realigned" in said.out
    assert OnsetModel(tmp_path / "mine").manifest.training_data[-1].name == "own"

    def f_measure(**settings):
        arguments = ("onsets", own_folder / "take 2.wav", "--reference", own_folder, "--json")
        return json_lines(run_earmark(tmp_path, *arguments, **settings))[0]["score"]["f_measure"]

    assert f_measure() < 0.7
    assert f_measure(onset_model=tmp_path / "mine") > 0.85


def test_a_folder_without_annotations_is_refused(tmp_path):
    with pytest.raises(SystemExit, match="Annotations lie beside their audio"):
        main([str(tmp_path), "--out", str(tmp_path / "mine")])


def test_the_experiment_prints_a_row_for_each_training(own_folder, tmp_path, capsys):
    (tmp_path / "test.txt").write_text("take 0\n")
    options = ["--variants", "1", "--steps", "8", "--architectures", "ar4"]
    experiment.main([str(own_folder), "--test", str(tmp_path / "test.txt"), *options])
    rows = [line.split(" | ") for line in capsys.readouterr().out.splitlines() if line.startswith("| AR4")]
    assert [row[1] for row in rows] == ["original", "augmented"]
    assert all(0 <= float(figure) <= 1 for row in rows for figure in row[2:4])
