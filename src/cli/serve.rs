//! `serve`: the playground, from assets built into the binary.

use tiny_http::{Header, Method, Request, Response, Server};

use super::Failure;
use super::arguments::Serve;
use super::{assets, files};

/// A steady port keeps links to the local playground working from one run to the next.
const USUAL_PORT: u16 = 7317;

pub fn serve(arguments: &Serve) -> Result<(), Failure> {
    let input = arguments.file.as_deref().map(files::read).transpose()?;
    let listen = |port| Server::http(("127.0.0.1", port));
    let server = match arguments.port {
        Some(port) => listen(port),
        None => listen(USUAL_PORT).or_else(|_| listen(0)),
    };
    let port = arguments.port.unwrap_or(USUAL_PORT);
    let server = server
        .map_err(|error| Failure::Bad(format!("error: cannot listen on port {port}: {error}")))?;
    let url =
        format!("http://{}/{}", server.server_addr(), if input.is_some() { "?open" } else { "" });
    files::print(format!("{url}\n"))?;
    if !arguments.no_open {
        // A text browser would hold this thread until it quits.
        std::thread::spawn(move || webbrowser::open(&url));
    }
    for request in server.incoming_requests() {
        let (status, kind, body) = answer(&request, input.as_ref().map(|it| it.text.as_str()));
        let mut response = Response::from_data(body).with_status_code(status);
        for (name, value) in [
            ("Content-Type", kind),
            ("Cache-Control", "no-cache"),
            ("X-Content-Type-Options", "nosniff"),
        ] {
            response.add_header(Header::from_bytes(name, value).expect("these headers are ASCII"));
        }
        _ = request.respond(response);
    }
    Ok(())
}

fn answer<'a>(request: &Request, input: Option<&'a str>) -> (u16, &'static str, &'a [u8]) {
    const TEXT: &str = "text/plain; charset=utf-8";
    // Another site can point its own name at 127.0.0.1, and must not get the user's file that way.
    let is_local = |host: &str| matches!(host.split(':').next(), Some("127.0.0.1" | "localhost"));
    if request.headers().iter().any(|it| it.field.equiv("Host") && !is_local(it.value.as_str())) {
        return (403, TEXT, b"use 127.0.0.1 or localhost\n");
    }
    if !matches!(request.method(), Method::Get | Method::Head) {
        return (405, TEXT, b"only GET is served\n");
    }
    let path = match (request.url().split('?').next().unwrap_or_default(), input) {
        ("/input", Some(text)) => return (200, TEXT, text.as_bytes()),
        (folder, _) if folder.ends_with('/') => format!("{folder}index.html"),
        (path, _) => path.into(),
    };
    let bytes = path.strip_prefix('/').and_then(assets::find);
    bytes.map_or((404, TEXT, b"not found\n"), |bytes| (200, assets::media_type(&path), bytes))
}
