//! Which address gets which answer. No address leads to a file of this computer.

use hyper::StatusCode;
use notation_core::Variant;
use notation_core::html::__private::{Escaped, STAGE_SCRIPT, STAGE_STYLE, Stage, THEME};

use crate::access::Access;
use crate::reply::{Refusal, Reply};
use crate::request::Request;
use crate::snapshot::GameFile;
use crate::{api, masters};

const PAGE: &str = include_str!("page/explorer.html");
const STYLE: [&str; 3] = [THEME, STAGE_STYLE, include_str!("page/explorer.css")];
const SCRIPT: [&str; 3] = [STAGE_SCRIPT, include_str!("page/tables.js"), include_str!("page/explorer.js")];

pub struct Site {
    pub file: GameFile,
    pub variant: Variant,
    pub access: Access,
}

impl Site {
    /// It may take long, and must not run on the thread that serves the connections.
    pub fn answer(&self, request: &Request) -> Result<Reply, Refusal> {
        let steps: Vec<_> = request.path.split('/').skip(1).collect();
        match steps[..] {
            [""] => {
                let page = PAGE.replace("<!-- stage -->", &Stage.to_string());
                Ok(Reply::Whole(
                    "text/html; charset=utf-8",
                    page.replace("<!-- file -->", &Escaped(&self.file.name()).to_string()),
                ))
            }
            ["explorer.css"] => Ok(Reply::Whole("text/css; charset=utf-8", STYLE.concat())),
            ["explorer.js"] => Ok(Reply::Whole("text/javascript; charset=utf-8", SCRIPT.concat())),
            ["api", "line"] => api::line(self, request),
            ["api", "played"] => api::played(self, request),
            ["api", "game", id] => api::game(self, request, id),
            ["games.pgn"] => api::download(self, request),
            // Lichess's own client still uses the older name.
            ["masters" | "master"] => masters::position(self, request),
            ["masters" | "master", "pgn", id] => masters::pgn(self, request, id),
            _ => Err(Refusal::new(
                StatusCode::NOT_FOUND,
                "there is no such address; the explorer has /, /masters and /masters/pgn/ID",
            )),
        }
    }
}
