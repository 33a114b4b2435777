FROM rust:1.95.0-bookworm
COPY --from=node:20-bookworm /usr/local /usr/local
COPY --from=mambaorg/micromamba:2 /bin/micromamba /usr/local/bin/
RUN rustup component add clippy rustfmt rust-src && git config --system --add safe.directory /checkout
