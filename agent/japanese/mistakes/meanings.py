"""The classes of meaning that particles depend on, which the dictionary does not record."""

import re
from functools import cache

from ..analysis import tokenize
from .sentence import Sentence


class Words:
    """A set of words, matched in whatever spelling."""

    def __init__(self, words: str) -> None:
        self._words = words

    def __contains__(self, normal: str) -> bool:
        return normal in _spellings(self._words)


@cache
def _spellings(words: str) -> frozenset[str]:
    listed = words.split()
    return frozenset([*listed, *("".join(token.normal for token in tokenize(word)) for word in listed)])


_SHOPS = Words("店 お店 スーパー コンビニ デパート モール ショッピングモール 市場 薬局 ドラッグストア 生協 ショップ")
_PLACES = Words(
    """家 うち 部屋 寮 アパート マンション 大学 高校 会社 銀行 駅 空港 ホテル レストラン カフェ 学食 プール ジム 海
    山 川 湖 庭 町 街 村 神社 寺 お寺 教会 トイレ キッチン 台所 オフィス 工場 会場 広場 運動場 駐車場 グラウンド
    キャンパス ロビー カラオケ バー ビーチ 海岸 屋上 廊下 塾 外 ここ そこ あそこ どこ 田舎 外国 海外 バス停 事務所
    市役所 区役所 病院 美容院 大学院 学校 小学校 中学校 遊園地 温泉 森 池 リビング ベランダ センター マクドナルド
    スターバックス スタバ"""
)
_PLACE_ENDING = re.compile(".(?:館|室|店|園|堂|局|駅|屋|学校|大学|センター)$")
POSITIONS = Words("上 下 中 前 後ろ 隣 横 そば 近く 外 右 左 奥")

_PEOPLE = Words(
    """人 子 子供 赤ちゃん 赤ん坊 男 女 男性 女性 男の子 女の子 大人 友達 友人 親友 恋人 彼氏 彼女 家族 両親 親 父
    母 兄 姉 弟 妹 兄弟 姉妹 息子 娘 夫 妻 孫 祖父 祖母 いとこ 親戚 先生 生徒 先輩 後輩 同僚 上司 部下 社長 部長
    課長 店長 医者 警察官 警官 店員 社員 会社員 駅員 職員 教員 スタッフ ルームメート ルームメイト クラスメート
    クラスメイト 知り合い 仲間 外国人 日本人 中国人 韓国人 運転手 選手 歌手 若者 教授 誰 観光客"""
)
# Not fish, nor anything else that is as often food as alive.
_ANIMALS = Words(
    """犬 猫 子犬 子猫 鳥 小鳥 馬 象 猿 熊 鹿 虎 兎 うさぎ 鼠 ねずみ 蛇 亀 虫 蚊 蜂 蟻 蜘蛛 蛙 狐 狸 鳩 カラス 金魚
    動物 ペット パンダ ライオン キリン ペンギン イルカ コアラ ゴリラ ハムスター ゴキブリ リス 野良猫"""
)
_PERSON_ENDING = re.compile("(?:学生|年生|院生|高校生|.[^屋]さん|..(?:ちゃん|君|達)|護師|教師|講師|[ァ-ヶー]人)$")
_THINGS = Words(
    """本 机 椅子 鞄 かばん 傘 鍵 財布 時計 眼鏡 靴 服 帽子 紙 箱 皿 コップ ペン 鉛筆 ボールペン 消しゴム ノート
    辞書 教科書 雑誌 新聞 手紙 写真 絵 地図 切符 チケット パスポート 荷物 お金 お土産 プレゼント テレビ パソコン
    コンピューター スマホ 携帯 電話 カメラ エアコン ベッド ソファ テーブル 本棚 棚 窓 ドア ピアノ ギター ボール
    自転車 木 花 桜 石 水 お茶 コーヒー 牛乳 ジュース ビール お酒 ご飯 パン 卵 肉 野菜 果物 りんご みかん バナナ
    ケーキ お菓子 弁当 料理 薬 ごみ ビル 橋 ポスト 時間 予定 約束 用事 授業 宿題 課題 試験 テスト 会議 面接 試合
    仕事 アルバイト バイト レポート 発表 パーティー 祭り イベント 質問 問題 意見 興味 趣味 経験 自信 夢 熱 お知らせ
    地震 事故 休み ATM エレベーター"""
)
_THING_ENDING = re.compile("(?:.[機器庫具類品書券]|[べみ建]物)$")
VEHICLES = Words("バス 電車 地下鉄 新幹線 タクシー 車 自転車 飛行機 船 バイク")

# Done at a place, and never directed to one: 入学する and 電話する, which take に, do not belong here.
ACTIVITIES = Words(
    """勉強 練習 運動 食事 買い物 散歩 仕事 アルバイト バイト 宿題 料理 研究 復習 予習 昼寝 休憩 洗濯 掃除 読書 会議
    パーティー サッカー テニス 野球 バスケ バスケットボール 卓球 スキー ゲーム ジョギング スポーツ デート 釣り
    ダンス 水泳 キャンプ 食べる 飲む 読む 働く 遊ぶ 泳ぐ 歌う 踊る 待つ 習う 撮る 洗う 浴びる 吸う 弾く"""
)
MOVEMENTS = Words("行く 来る 帰る")


def is_shop(s: Sentence, index: int) -> bool:
    noun = s.noun(index)
    return noun in _SHOPS or (noun.endswith(("店", "屋")) and noun != "部屋")


def is_place(s: Sentence, index: int) -> bool:
    noun = s.noun(index)
    if s[index].surface == "うち" and s[index - 1].kind not in ("", "補助記号") and not s.particle(index - 1, "は"):
        return False  # 若いうちに, 今のうちに
    return s[index].pos[2] == "地名" or noun in _PLACES or noun in _SHOPS or bool(_PLACE_ENDING.search(noun))


def is_alive(s: Sentence, index: int) -> bool:
    noun = s.noun(index)
    if s[index].kind not in ("名詞", "接尾辞", "代名詞") or "客" in noun[:2]:
        return False
    return noun in _PEOPLE or noun in _ANIMALS or bool(_PERSON_ENDING.search(noun))


def is_thing(s: Sentence, index: int) -> bool:
    noun = s.noun(index)
    # A company or a country can stand for its people, and so can a shopkeeper's 屋.
    building = is_place(s, index) and s[index].pos[1] == "普通名詞" and noun not in ("会社", "うち", "内")
    return noun in _THINGS or building or (noun != "秘書" and bool(_THING_ENDING.search(noun)))
