//! The command: its options, and the server that they start.

use std::io::{self, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;
use std::{fmt, thread};

use notation_commands::{Error, Host, Input, Origin};
use notation_core::{Encoding, PieceLetters, Variant};
use notation_table::__private::{invalid, io_failure};

use crate::access::{Access, parse_origin};
use crate::routes::Site;
use crate::server;
use crate::snapshot::GameFile;

const EXAMPLES: &str = "\
Examples:
  notation explore games.pgn
  notation explore games.pgn --no-open --allow-origin https://example.org";

/// Tried first, so that links keep working from one run to the next.
const USUAL_PORT: u16 = 8064;

/// Look through a file's games on a board, in your browser
#[derive(clap::Args, Clone, Debug, Default)]
#[command(before_help = EXAMPLES)]
pub struct Explore {
    /// A file of games, which is only read
    #[arg(value_name = "FILE")]
    pub file: PathBuf,

    /// The port on 127.0.0.1; 0 is any free one [default: 8064, or any if that is taken]
    #[arg(long, value_name = "N")]
    pub port: Option<u16>,

    /// Only print the address, and open no browser
    #[arg(long)]
    pub no_open: bool,

    /// Let the pages of this site, such as `https://example.org`, read your games; repeat it for several
    #[arg(long, value_name = "ORIGIN", value_parser = parse_origin)]
    pub allow_origin: Vec<String>,

    /// Explore the games of this variant, such as atomic [default: standard chess and Chess960]
    #[arg(long, value_name = "NAME")]
    pub variant: Option<Variant>,

    /// Name positions by this opening book [default: the one that tree uses, else the games' own tags]
    #[arg(long, value_name = "PATH")]
    pub openings: Option<PathBuf>,

    /// Rename players by this table
    #[arg(long, value_name = "FILE")]
    pub aliases: Option<PathBuf>,

    /// The file's encoding, if it is not to be guessed
    #[arg(long, value_name = "LABEL")]
    pub encoding: Option<Encoding>,

    /// The language of the file's piece letters, such as de
    #[arg(long, value_name = "LANGUAGE")]
    pub pieces: Option<PieceLetters>,
}

/// A server that has its games and its port, and is ready to answer.
pub struct Explorer {
    listener: TcpListener,
    port: u16,
    site: Site,
}

impl Explore {
    /// Prints the address, opens a browser, and serves until the process ends.
    pub fn run(self, host: &dyn Host) -> Result<(), Error> {
        let opens_browser = !self.no_open;
        let explorer = self.start(host)?;
        let address = explorer.address();
        if let Some(mut out) = host.standard_output() {
            writeln!(out, "{address}").and_then(|()| out.flush())?;
        }
        host.note("Ctrl-C stops the explorer.");
        if opens_browser {
            // Some launchers wait for the browser to close. If there is none, the address has been printed.
            thread::spawn(move || open::that_detached(address));
        }
        explorer.serve()
    }

    /// Takes the port, and indexes the file if need be.
    pub fn start(self, host: &dyn Host) -> Result<Explorer, Error> {
        let origins = self.allow_origin.iter().map(|origin| parse_origin(origin));
        let access =
            Access::new(origins.collect::<Result<_, _>>().map_err(|error| Error::Refusal(invalid(error).into()))?);
        let listen = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = self.port.map_or_else(|| listen(USUAL_PORT).or_else(|_| listen(0)), listen);
        let failure =
            |cause: io::Error| io_failure(format_args!("cannot listen on port {}", self.port.unwrap_or(0)), &cause);
        let listener = listener.map_err(failure)?;
        let Explore { file, openings, aliases, encoding, pieces, variant, .. } = self;
        let input =
            Input { files: vec![Origin::Path(file.clone())], openings, aliases, encoding, pieces, ..Input::default() };
        let site =
            Site { file: GameFile::open(file, input, host)?, variant: variant.unwrap_or(Variant::Standard), access };
        Ok(Explorer { port: listener.local_addr()?.port(), listener, site })
    }
}

impl Explorer {
    /// The address of its page, such as `http://127.0.0.1:8064/`.
    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/", self.port)
    }

    /// Answers requests until the process ends. It returns only if it cannot start.
    pub fn serve(self) -> Result<(), Error> {
        Ok(server::serve(self.listener, self.site)?)
    }
}

impl fmt::Debug for Explorer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Explorer").field(&self.address()).finish()
    }
}
