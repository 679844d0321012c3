"""A middleware that makes pretix itself fail, so that it treats the idempotency key as it would."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

from .proxy import FAIL_AFTER_COMMIT

View = Callable[[HttpRequest], HttpResponse]


def fail_after_commit(view: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = view(request)
        if FAIL_AFTER_COMMIT in request.headers:
            return HttpResponse("<h1>Internal Server Error</h1>", status=500)
        return response

    return middleware
