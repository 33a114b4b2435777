FROM rust:1.100.1-bookworm
COPY --from=node:26-bookworm /usr/local /usr/local
COPY --from=mambaorg/micromamba:2 /bin/micromamba /usr/local/bin/
RUN rustup component add clippy rustfmt rust-src && git config --system --add safe.directory /checkout
