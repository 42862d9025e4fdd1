"""Builds Discord messages and modals from state. Nothing here sends or stores anything."""
