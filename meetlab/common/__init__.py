"""What every package uses: names, HTML, arrays and bit sets."""
