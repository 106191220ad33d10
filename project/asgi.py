"""HTTP goes through Django's WSGI handler, which answers in about a third of the time of its ASGI one."""

import os
from typing import Any

from a2wsgi import WSGIMiddleware
from channels.routing import ProtocolTypeRouter
from django.core.wsgi import get_wsgi_application

from characters.live.refreshes import InTurn
from project.bodies import WholeBodies

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "project.settings")
pages: Any = get_wsgi_application()

from characters.live.socket import sockets  # noqa: E402 (it needs the models, which load just above)

# With a bounded queue, each download that a phone stops reading would hold one of the few worker threads.
threads: Any = WSGIMiddleware(pages, send_queue_size=0)
application = ProtocolTypeRouter({"http": WholeBodies(InTurn(threads)), "websocket": sockets})
