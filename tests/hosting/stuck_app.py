"""A Panel app whose write queue never drains. Panel's own race does that to about one drag in a hundred, under load."""

import panel as pn
from panel.io import document

from figurebook.app.dashboard import dashboard

assert callable(document._dispatch_write_task)
document._dispatch_write_task = lambda *_: None
document._WRITE_BLOCK[pn.state.curdoc] = True

dashboard("roc", charts=["scores"]).servable()
