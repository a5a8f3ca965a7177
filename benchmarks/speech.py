"""Speaks sentences and hears them again through local Whisper: python -m benchmarks.speech"""

import resource
import statistics
import time

from agent.japanese.readings import words
from agent.models.downloads import Download
from agent.models.speech_voice import synthesize
from agent.models.speech_whisper import Whisper
from agent.settings import Settings

SENTENCES = (
    "来週の金曜日までに数学の宿題があります。",
    "1月15日までに経済学のレポートを提出します。",
    "昨日の映画は面白いでした。",
    "元気が出る曲を教えてください。",
    "トヨタとソニーを比較してください。",
    "面接の練習をしたいです。",
    "留学生のビザについて調べてください。",
    "図書館に勉強します。",
)


def sound(text: str) -> str:
    return "".join(word.reading for word in words(text))


def main() -> None:
    settings = Settings.load()
    whisper = Whisper(settings)
    whisper.install(Download(settings))
    speaking, hearing, right = [], [], 0
    for sentence in SENTENCES:
        started = time.perf_counter()
        recording = synthesize(sentence)
        spoken = time.perf_counter()
        heard, _ = whisper.transcribe(recording, "", Download(settings))
        speaking.append(spoken - started)
        hearing.append(time.perf_counter() - spoken)
        right += sound(heard) == sound(sentence)
        print(sentence, heard)
    print(f"Heard as spoken: {right}/{len(SENTENCES)}")
    print(f"Median seconds: {statistics.median(speaking):.2f} to speak, {statistics.median(hearing):.1f} to hear")
    print(f"Whisper's process at its peak: {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    main()
