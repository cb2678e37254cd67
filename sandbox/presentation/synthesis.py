"""The sounds that ship. Each is a few gliding sine tones, some with a breath of noise."""

import io
import math
import wave
from array import array
from functools import cache
from random import Random
from typing import NamedTuple

RATE = 22050  # Samples a second.
_ATTACK = 0.006  # s. A sound that starts at once clicks.


class Tone(NamedTuple):
    pitch: float  # Hz
    glide_to: float
    seconds: float
    loudness: float  # At 1 it would fill the speaker's range.
    start: float = 0.0
    breath: float = 0.0  # The share that is noise, with its highs cut off at the pitch.


def _chime(*pitches: float) -> list[Tone]:
    return [Tone(pitch, pitch, 0.32, 0.09, start=0.08 * n) for n, pitch in enumerate(pitches)]


BUILT_IN = {
    "jump": [Tone(290, 540, 0.13, 0.13)],
    "land": [Tone(190, 80, 0.11, 0.2), Tone(900, 300, 0.06, 0.1, breath=1)],
    "die": [Tone(392, 330, 0.16, 0.12), Tone(294, 165, 0.3, 0.12, start=0.11)],
    "checkpoint": _chime(659.3, 987.8),
    "goal": _chime(523.3, 659.3, 784.0, 1046.5),
    "whoosh": [Tone(2400, 500, 0.2, 0.16, breath=1)],
    "boing": [Tone(150, 620, 0.28, 0.15)],
    "thud": [Tone(130, 55, 0.2, 0.22), Tone(600, 150, 0.12, 0.1, breath=1)],
}


@cache
def built_in_wav(name: str) -> bytes:
    tones = BUILT_IN[name]
    mix = [0.0] * (int(max(tone.start + tone.seconds for tone in tones) * RATE) + 1)
    for tone in tones:
        for index, sample in enumerate(_samples(tone), start=int(tone.start * RATE)):
            mix[index] += sample
    with wave.open(data := io.BytesIO(), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(array("h", (round(sample * 32767) for sample in mix)).tobytes())
    return data.getvalue()


def _samples(tone: Tone) -> list[float]:
    samples, random, phase, noise = [], Random(0), 0.0, 0.0
    for index in range(count := int(tone.seconds * RATE)):
        share = index / count
        step = math.tau * tone.pitch * (tone.glide_to / tone.pitch) ** share / RATE
        phase += step
        noise += (random.uniform(-2, 2) - noise) * min(step, 1)
        envelope = min(index / (_ATTACK * RATE), 1) * (1 - share) ** 2
        wave_ = math.sin(phase) * (1 - tone.breath) + noise * tone.breath
        samples.append(tone.loudness * envelope * wave_)
    return samples
