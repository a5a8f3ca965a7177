"""Part-time hours. This file imports nothing, so the tool server loads the tools without the skill."""
