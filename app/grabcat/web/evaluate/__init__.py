"""The evaluate pages, and their part of the JSON API."""

from fastapi import APIRouter

from grabcat.web.evaluate import (
    dataset_api,
    dataset_pages,
    manual_api,
    manual_pages,
    results_pages,
    sweep_api,
    writeup_api,
    writeup_pages,
)

pages, api = APIRouter(), APIRouter()
for module in (dataset_pages, results_pages, manual_pages, writeup_pages):
    pages.include_router(module.router)
for module in (dataset_api, sweep_api, manual_api, writeup_api):
    api.include_router(module.router)
