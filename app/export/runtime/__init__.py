"""figurebook's own Python, packed to run in a browser's worker.

`packages` fetches Pyodide and the libraries, `files` packs them for a site, and `inside` runs only in the browser.
"""
