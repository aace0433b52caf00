import numpy as np

from earmark_recognizer.training.breeding import LINES_PER_CLASS, Nursery


def judge(samples):
    """One logit, which grows with the pitch."""
    crossings_per_s = np.count_nonzero(np.diff(np.signbit(samples))) * 16_000 / len(samples)
    return np.array([np.log(crossings_per_s / 4000) * 3], np.float16)


def tone(frequency_hz):
    return np.sin(2 * np.pi * frequency_hz * np.arange(4000) / 16_000).astype(np.float32)


def test_variants_drift_towards_what_the_teacher_rewards():
    nursery = Nursery(np.array([0]), np.random.default_rng(0))
    for origin in range(LINES_PER_CLASS):
        nursery.offer(tone(500), judge(tone(500)), origin, labelled=[])
    logits = []
    for _ in range(600):
        line, child = nursery.breed(tone(500))
        logits.append(float(judge(child)[0]))
        nursery.select(line, child, judge(child))
    assert np.mean(logits[-50:]) > np.mean(logits[:50]) + 2


def test_neither_one_recording_nor_labelled_audio_fills_the_lines():
    nursery = Nursery(np.array([0]), np.random.default_rng(0))
    for number in range(2 * LINES_PER_CLASS):
        samples = tone(500 + 20 * number)
        nursery.offer(samples, judge(samples), origin=0, labelled=[])
        nursery.offer(samples, judge(samples), origin=1 + number, labelled=[0])
    assert not nursery.ready
