"""Turns a judgement into what training needs: lists, tables and a cleaned dataset."""
