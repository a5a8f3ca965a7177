"""Reads a recording from stdin and prints JSON: `transcribe.py MAX_SECONDS [MODEL_FOLDER [LANGUAGE]]`.

With no model it only checks that the recording holds speech. A process of its own gives Whisper's memory back after
each recording, and keeps a decoder's crash on a bad file away from the app.
"""

import io
import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import av
import numpy as np
import psutil

RATE, HIGHEST_RATE = 16_000, 384_000
QUIETEST_PEAK = 0.003
DECODING_MEMORY = 2**30
# Playlist formats would make the decoder open other files and addresses.
FORMATS = {"wav": "wav", "mp3": "mp3", "ogg": "ogg", "flac": "flac", "mov": "m4a", "matroska": "webm"}
# Learners' Japanese often has the accent of one of the other two languages.
LANGUAGE_WEIGHTS = {"ja": 3.0, "zh": 1.0, "en": 1.0}
SIMPLIFIED_CHINESE = "以下是普通话的句子。"


class Unusable(Exception):
    pass


@contextmanager
def memory_cap(more: int) -> Iterator[None]:
    """Bytes that the block may add. Only Linux enforces such a limit."""
    if sys.platform != "linux":
        yield
        return
    import resource

    before = resource.getrlimit(resource.RLIMIT_DATA)
    limits = (psutil.Process().memory_info().data + more, before[0])
    resource.setrlimit(resource.RLIMIT_DATA, (min(set(limits) - {resource.RLIM_INFINITY}), before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, before)


def decode(recording: bytes, max_seconds: float) -> tuple[Any, str]:
    """Mono samples, and the file's usual extension. Stops as soon as it is too long."""
    resampler = av.AudioResampler("flt", "mono", RATE)
    chunks: list[Any] = []
    seconds = 0.0
    try:
        with av.open(io.BytesIO(recording), "r", options={"format_whitelist": ",".join(FORMATS)}) as container:
            extension = FORMATS[container.format.name.split(",")[0]]
            for frame in container.decode(audio=0):
                # Before resampling: at a declared rate of 1 Hz, one frame would become gigabytes.
                seconds += frame.samples / max(frame.sample_rate, 1)
                if seconds > max_seconds + 0.5:
                    raise Unusable("too_long")
                if frame.sample_rate > HIGHEST_RATE:
                    raise Unusable("broken")
                chunks += [resampled.to_ndarray()[0] for resampled in resampler.resample(frame)]
    except (av.FFmpegError, IndexError, KeyError, ValueError, OSError, MemoryError):
        raise Unusable("broken") from None
    if not chunks:
        raise Unusable("silence")
    return np.nan_to_num(np.concatenate(chunks)), extension


def speech_in(samples: Any) -> Any:
    """The stretches where someone speaks. Given anything else, Whisper makes up a sentence."""
    peak = float(np.abs(samples - samples.mean()).max())
    if peak < QUIETEST_PEAK:
        raise Unusable("silence")
    from faster_whisper.vad import VadOptions, get_speech_timestamps

    samples = samples * (0.8 / peak)
    stretches = get_speech_timestamps(samples, VadOptions(min_speech_duration_ms=120))
    if not stretches:
        raise Unusable("noise")
    return np.concatenate([samples[stretch["start"] : stretch["end"]] for stretch in stretches])


def transcribe(speech: Any, folder: str, language: str = "") -> dict[str, str]:
    from faster_whisper import WhisperModel

    class Model(WhisperModel):
        """Encoding takes most of the time, and choosing the language has already encoded the first 30 seconds."""

        last: Any = None

        def encode(self, features: Any) -> Any:
            if not self.last or not np.array_equal(self.last[0], features):
                self.last = features, super().encode(features)
            return self.last[1]

    threads = min(4, os.cpu_count() or 1)
    model = Model(folder, device="cpu", compute_type="int8", cpu_threads=threads, local_files_only=True)
    if not language:
        chances = dict(model.detect_language(features=model.feature_extractor(speech)[:, :-1])[2])
        language = max(LANGUAGE_WEIGHTS, key=lambda code: chances.get(code, 0) * LANGUAGE_WEIGHTS[code])
    # Japanese gets no prompt: one would tidy away the mistakes that the learner wants corrected.
    segments, _ = model.transcribe(
        speech,
        language=language,
        initial_prompt=SIMPLIFIED_CHINESE if language == "zh" else None,
        condition_on_previous_text=False,
        temperature=[0.0, 0.4],
    )
    return {"text": "".join(segment.text for segment in segments).strip(), "language": language}


def main(max_seconds: str, *model_and_language: str) -> dict[str, str]:
    try:
        with memory_cap(DECODING_MEMORY):  # what Whisper then takes depends on the model, not on the file
            samples, extension = decode(sys.stdin.buffer.read(), float(max_seconds))
        speech = speech_in(samples)
    except Unusable as problem:
        return {"problem": str(problem)}
    return transcribe(speech, *model_and_language) if model_and_language else {"extension": extension}


if __name__ == "__main__":
    print(json.dumps(main(*sys.argv[1:])))
