# A tag such as v0.2.0 publishes the image, the chart and the Debian packages, all under the
# repository's own name. docs/install.md says how to make a release.
name: release
on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]
permissions:
  contents: read
defaults:
  run:
    shell: bash
jobs:
  names:
    runs-on: ubuntu-24.04
    outputs:
      image: ${{ steps.names.outputs.image }}
      version: ${{ steps.names.outputs.version }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - id: names
        name: Check the tag, and name the image
        run: |
          version=${GITHUB_REF_NAME#v}
          # With the last release's version, the chart would replace the published one.
          for key in version appVersion; do
            if ! grep -qxF "$key: $version" charts/pratique/Chart.yaml; then
              echo "::error::The tag is $GITHUB_REF_NAME, but charts/pratique/Chart.yaml has another $key."
              exit 1
            fi
          done
          # An image's name must be in lower case.
          printf 'image=ghcr.io/%s\nversion=%s\n' "${GITHUB_REPOSITORY,,}" "$version" >>"$GITHUB_OUTPUT"

  test:
    needs: names
    uses: ./.github/workflows/ci.yaml

  build:
    needs: [names, test]
    strategy:
      matrix:
        include:
          - {architecture: amd64, runner: ubuntu-24.04}
          - {architecture: arm64, runner: ubuntu-24.04-arm}
    runs-on: ${{ matrix.runner }}
    permissions:
      contents: read
      packages: write
    env:
      IMAGE: ${{ needs.names.outputs.image }}:${{ needs.names.outputs.version }}-${{ matrix.architecture }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Build the image and the package
        run: |
          docker build --tag "$IMAGE" --label "org.opencontainers.image.source=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" .
          docker run --rm "$IMAGE" lint
          docker build --target package --output dist .
      - name: Push the image
        env:
          TOKEN: ${{ github.token }}
        run: |
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$TOKEN"
          docker push "$IMAGE"
      - uses: actions/upload-artifact@v4
        with:
          name: package-${{ matrix.architecture }}
          path: dist/*.deb
          if-no-files-found: error

  publish:
    needs: [names, build]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      packages: write
    env:
      IMAGE: ${{ needs.names.outputs.image }}
      VERSION: ${{ needs.names.outputs.version }}
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with:
          path: dist
          pattern: package-*
          merge-multiple: true
      - name: Join both architectures under one tag
        run: |
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$GH_TOKEN"
          docker buildx imagetools create --tag "$IMAGE:$VERSION" "$IMAGE:$VERSION-amd64" "$IMAGE:$VERSION-arm64"
      - name: Publish the chart
        run: |
          webhook/packaging/package-chart "$IMAGE" dist
          helm registry login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$GH_TOKEN"
          helm push dist/pratique-*.tgz "oci://$IMAGE/charts"
      - name: Publish the packages
        run: |
          (cd dist && sha256sum -- *) >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes dist/* SHA256SUMS
