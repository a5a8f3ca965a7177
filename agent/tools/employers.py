"""The tool that finds employers in a text. Several skills call it, and none may import another."""

from pydantic import BaseModel, Field

from .contract import Tool


class Company(BaseModel):
    id: str = Field(description="Stands for this employer wherever a tool takes a name.")
    name: str
    short_name: str
    ticker: str = ""
    industry: str = ""
    address: str = ""


class Named(BaseModel):
    text: str
    company: Company | None = Field(description="Null when the name is ambiguous: ask which of `candidates` is meant.")
    candidates: list[Company]
    known: bool = Field(description="False when no list holds the name.")


class Mentioned(Named):
    start: int
    end: int
    sure: bool = Field(description="False when the text may be an ordinary word.")
    related: bool = Field(description="True when no list holds it but it begins with a known employer's name.")


class Mentions(BaseModel):
    mentions: list[Mentioned]


FIND_COMPANIES = Tool("find_companies", Mentions)
