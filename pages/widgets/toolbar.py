"""The bar above a list: its views, its export, and Add."""

from collections.abc import Callable, Mapping

import streamlit as st

from .session import tr


def render(label: str, views: Mapping[str, str], key: str, export: Callable[..., object]) -> tuple[str | None, bool]:
    """The chosen view, and whether Add was pressed. `export` is a download button that lacks only its look."""
    with st.container(horizontal=True, vertical_alignment="center"):
        view = st.segmented_control(
            label, list(views), format_func=views.__getitem__, required=True, key=key, label_visibility="collapsed"
        )
        st.space("stretch")
        export(icon=":material/download:", on_click="ignore")
        return view, st.button(tr("追加", "Add", "添加"), type="primary", icon=":material/add:")
