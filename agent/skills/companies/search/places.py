"""Prefectures, and the regions and big cities that stand for them."""

import re

from ....phrase import Phrase
from ....text.folding import lowered

# Each in Japanese, English and Chinese, in the official order, and then any big city.
_ROWS = """\
北海道 Hokkaido 北海道 札幌 sapporo; 青森県 Aomori 青森; 岩手県 Iwate 岩手; 宮城県 Miyagi 宫城 仙台 sendai
秋田県 Akita 秋田; 山形県 Yamagata 山形; 福島県 Fukushima 福岛; 茨城県 Ibaraki 茨城 つくば tsukuba
栃木県 Tochigi 枥木; 群馬県 Gunma 群马; 埼玉県 Saitama 埼玉 さいたま; 千葉県 Chiba 千叶; 東京都 Tokyo 东京 都内
神奈川県 Kanagawa 神奈川 横浜 横滨 yokohama 川崎 kawasaki; 新潟県 Niigata 新潟; 富山県 Toyama 富山
石川県 Ishikawa 石川 金沢 金泽 kanazawa; 福井県 Fukui 福井; 山梨県 Yamanashi 山梨; 長野県 Nagano 长野
岐阜県 Gifu 岐阜; 静岡県 Shizuoka 静冈 浜松 滨松 hamamatsu; 愛知県 Aichi 爱知 名古屋 nagoya; 三重県 Mie 三重
滋賀県 Shiga 滋贺; 京都府 Kyoto 京都; 大阪府 Osaka 大阪; 兵庫県 Hyogo 兵库 神戸 神户 kobe; 奈良県 Nara 奈良
和歌山県 Wakayama 和歌山; 鳥取県 Tottori 鸟取; 島根県 Shimane 岛根; 岡山県 Okayama 冈山; 広島県 Hiroshima 广岛
山口県 Yamaguchi 山口; 徳島県 Tokushima 德岛; 香川県 Kagawa 香川; 愛媛県 Ehime 爱媛; 高知県 Kochi 高知
福岡県 Fukuoka 福冈 博多 北九州 kitakyushu; 佐賀県 Saga 佐贺; 長崎県 Nagasaki 长崎; 熊本県 Kumamoto 熊本
大分県 Oita 大分; 宮崎県 Miyazaki 宫崎; 鹿児島県 Kagoshima 鹿儿岛; 沖縄県 Okinawa 冲绳 那覇 naha"""
_NAMES = [row.split() for row in re.split("[;\n]", _ROWS)]
PREFECTURES = {names[0]: Phrase(*names[:3]) for names in _NAMES}
_REGIONS = {
    "東北 东北 tohoku": (2, 3, 4, 5, 6, 7),
    "関東 关东 kanto": (8, 9, 10, 11, 12, 13, 14),
    "首都圏 首都圈 東京圏 东京圈": (11, 12, 13, 14),
    "北陸 北陆 hokuriku": (16, 17, 18),
    "中部 chubu": (15, 16, 17, 18, 19, 20, 21, 22, 23),
    "東海 东海 tokai": (21, 22, 23, 24),
    "関西 关西 近畿 kansai kinki": (25, 26, 27, 28, 29, 30),
    "中国地方 chugoku": (31, 32, 33, 34, 35),
    "四国 shikoku": (36, 37, 38, 39),
    "九州 kyushu": (40, 41, 42, 43, 44, 45, 46),
}
PLACES = {
    **{lowered(name): [names[0]] for names in _NAMES for name in (*names, re.sub("[都府県]$", "", names[0]))},
    **{name: [_NAMES[code - 1][0] for code in codes] for names, codes in _REGIONS.items() for name in names.split()},
}
PLACE = re.compile(
    rf"(?<![a-z])({'|'.join(sorted(PLACES, key=len, reverse=True))})"
    r"(?:[都府県县市]内?|地[方区]| (?:prefecture|city|area|region))?(?![a-z])"
)


def prefectures_in(text: str) -> list[str]:
    return [name for found in PLACE.finditer(lowered(text)) for name in PLACES[found[1]]]
