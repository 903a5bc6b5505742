"""The evaluate pages, and their part of the JSON API."""

from fastapi import APIRouter

from grabcat.web.evaluate import (
    dataset_api,
    dataset_pages,
    manual,
    results_pages,
    sweep_api,
    writeup,
)

pages, api = APIRouter(), APIRouter()
for router in (dataset_pages.router, results_pages.router, manual.pages, writeup.pages):
    pages.include_router(router)
for router in (dataset_api.router, sweep_api.router, manual.api, writeup.api):
    api.include_router(router)
