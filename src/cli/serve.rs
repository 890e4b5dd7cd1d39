//! `serve`: the playground, from assets built into the binary.

use std::convert::Infallible;
use std::io;
use std::net::TcpListener;

use http_body_util::Full;
use hyper::body::{Bytes, Incoming};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, Response, StatusCode, header};
use hyper_util::rt::TokioIo;

use super::Failure;
use super::arguments::Serve;
use super::{assets, files, output};

/// A steady port keeps links to the local playground working from one run to the next.
const USUAL_PORT: u16 = 7317;
const TEXT: &str = "text/plain; charset=utf-8";

pub fn serve(arguments: &Serve) -> Result<(), Failure> {
    let input = arguments.file.as_deref().map(files::read).transpose()?;
    let input = input.map(|input| Bytes::from(input.text));
    let listen = |port| TcpListener::bind(("127.0.0.1", port));
    let listener = match arguments.port {
        Some(port) => listen(port),
        None => listen(USUAL_PORT).or_else(|_| listen(0)),
    };
    let port = arguments.port.unwrap_or(USUAL_PORT);
    let cannot_listen =
        |error: io::Error| Failure::Bad(format!("error: cannot listen on port {port}: {error}"));
    let listener = listener.map_err(cannot_listen)?;
    let address = listener.local_addr().map_err(cannot_listen)?;
    let url = format!("http://{address}/{}", if input.is_some() { "?open" } else { "" });
    output::print(format!("{url}\n"))?;
    if !arguments.no_open {
        // A text browser would hold this thread until it quits.
        std::thread::spawn(move || open::that(&url));
    }
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build();
    runtime.and_then(|runtime| runtime.block_on(accept(listener, input))).map_err(cannot_listen)
}

async fn accept(listener: TcpListener, input: Option<Bytes>) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    let listener = tokio::net::TcpListener::from_std(listener)?;
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            // Open connections must get the chance to end, if it is descriptors that ran out.
            tokio::task::yield_now().await;
            continue;
        };
        let input = input.clone();
        let service = service_fn(move |request| {
            std::future::ready(Ok::<_, Infallible>(answer(&request, input.as_ref())))
        });
        let mut server = http1::Builder::new();
        tokio::spawn(server.half_close(true).serve_connection(TokioIo::new(stream), service));
    }
}

fn answer(request: &Request<Incoming>, input: Option<&Bytes>) -> Response<Full<Bytes>> {
    // Another site can point its own name at 127.0.0.1, and must not get the user's file that way.
    let is_local = |host: &header::HeaderValue| {
        let name = host.to_str().unwrap_or_default().split(':').next();
        matches!(name, Some("127.0.0.1" | "localhost"))
    };
    if !request.headers().get_all(header::HOST).iter().all(is_local) {
        return response(StatusCode::FORBIDDEN, TEXT, "use 127.0.0.1 or localhost\n");
    }
    if !matches!(*request.method(), Method::GET | Method::HEAD) {
        return response(StatusCode::METHOD_NOT_ALLOWED, TEXT, "only GET is served\n");
    }
    let path = match (request.uri().path(), input) {
        ("/input", Some(text)) => return response(StatusCode::OK, TEXT, text.clone()),
        (folder, _) if folder.ends_with('/') => format!("{folder}index.html"),
        (path, _) => path.into(),
    };
    match path.strip_prefix('/').and_then(assets::find) {
        Some(asset) => {
            // These are public, and embeds on other sites need them. The user's file gets no such header.
            let mut response = response(StatusCode::OK, assets::media_type(&path), asset);
            let anyone = header::HeaderValue::from_static("*");
            response.headers_mut().insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, anyone);
            response
        }
        None => response(StatusCode::NOT_FOUND, TEXT, "not found\n"),
    }
}

fn response(status: StatusCode, media_type: &str, body: impl Into<Bytes>) -> Response<Full<Bytes>> {
    Response::builder()
        .status(status)
        .header(header::CONTENT_TYPE, media_type)
        .header(header::CACHE_CONTROL, "no-cache")
        .header(header::X_CONTENT_TYPE_OPTIONS, "nosniff")
        .body(Full::new(body.into()))
        .expect("these headers are ASCII")
}
