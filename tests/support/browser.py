"""Headless Chromium, with its console and its requests on record."""

import json
import os
import shutil
import time
from contextlib import contextmanager

from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
FLAGS += ["--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1"]
FLAGS += ["--window-size=1280,1100"]


def is_installed():
    return bool(shutil.which("chromium") and shutil.which("chromedriver"))


@contextmanager
def chromium(downloads):
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in FLAGS + (["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []):
        options.add_argument(flag)
    options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as browser:
        browser.implicitly_wait(5)
        yield browser


def complaints(browser, *allowed):
    """Console errors, and requests that leave the page."""
    errors = [entry["message"] for entry in browser.get_log("browser") if entry["level"] == "SEVERE"]
    events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    urls = [event["params"]["request"]["url"] for event in events if event["method"] == "Network.requestWillBeSent"]
    return errors + [url for url in urls if not url.startswith(("file:", "data:", "blob:", "chrome:", *allowed))]


def find(page, selector):
    return page.find_element("css selector", selector)


def texts(page, selector):
    return page.execute_script("return [...document.querySelectorAll(arguments[0])].map(n => n.textContent)", selector)


def await_texts(page, selector, expected):
    """The page draws when its answers come."""
    deadline = time.monotonic() + 30
    while texts(page, selector) != expected and time.monotonic() < deadline:
        time.sleep(0.05)
    assert texts(page, selector) == expected


def press(page, text):
    page.find_element("xpath", f"//button[starts-with(., '{text}')]").send_keys(Keys.ENTER)


def type_keys(page, *keys):
    ActionChains(page).send_keys(*keys).perform()


def choose(page, label, value):
    Select(find(page, f"select[aria-label='{label}']")).select_by_value(value)


def visit(page, url):
    """As a new page, even where only the part after # differs."""
    page.get("data:,")
    page.get(url)
    find(page, "main > *:not(noscript)")
