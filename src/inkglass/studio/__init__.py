"""The local server and page. It keeps work, calls the public API and holds no algorithm."""
