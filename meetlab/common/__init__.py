"""What every package uses: names, HTML, arrays, bit sets and safe writing of files."""
