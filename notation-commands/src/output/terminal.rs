//! Keeps a file's control characters from a terminal, which would obey them.

use std::io::{self, Write};

use notation_core::printable;

/// Writes whole lines, so that no character is judged by half of its bytes.
pub struct Terminal<W> {
    screen: W,
    line: Vec<u8>,
}

impl<W: Write> Terminal<W> {
    pub fn new(screen: W) -> Self {
        Terminal { screen, line: Vec::new() }
    }

    fn show(&mut self, end: &str) -> io::Result<()> {
        let line = String::from_utf8_lossy(&self.line);
        let cells: Vec<_> = line.trim_end_matches('\r').split('\t').map(printable).collect();
        self.line.clear();
        write!(self.screen, "{}{end}", cells.join("\t"))
    }
}

impl<W: Write> Write for Terminal<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for (index, piece) in bytes.split(|&byte| byte == b'\n').enumerate() {
            if index > 0 {
                self.show("\n")?;
            }
            self.line.extend_from_slice(piece);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.show("")?;
        self.screen.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_become_visible_across_writes() {
        let mut terminal = Terminal::new(Vec::new());
        for piece in [&b"a\x1b[2J\tb\xc2"[..], b"\x9b \xc3", b"\xa9\r\n\x9b"] {
            terminal.write_all(piece).unwrap();
        }
        terminal.flush().unwrap();
        assert_eq!(String::from_utf8(terminal.screen).unwrap(), "a␛[2J\tb� é\n�");
    }
}
