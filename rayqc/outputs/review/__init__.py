"""The HTML report: Python gathers bounded data, and the page draws it."""
