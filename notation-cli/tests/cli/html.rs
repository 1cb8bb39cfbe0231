//! `convert --to html`
