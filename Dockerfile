FROM python:3.11-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/figurebook && /opt/figurebook/bin/pip install --no-cache-dir -c constraints.txt .

FROM python:3.11-slim
COPY --from=build /opt/figurebook /opt/figurebook
# matplotlib keeps its font list in the home folder.
RUN useradd --create-home --uid 10001 figurebook
USER 10001
WORKDIR /home/figurebook
ENV PATH=/opt/figurebook/bin:$PATH
EXPOSE 5006
# With --prefix, / redirects to the prefix, so this finds healthz either way.
HEALTHCHECK --interval=30s --timeout=5s --start-period=30s \
    CMD ["python", "-c", "import urllib.request as u; get = u.build_opener(u.ProxyHandler({})).open; get(get('http://127.0.0.1:5006/').url + 'healthz')"]
ENTRYPOINT ["figurebook", "serve", "--no-browser", "--address", "0.0.0.0"]
