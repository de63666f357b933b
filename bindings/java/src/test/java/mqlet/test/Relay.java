package mqlet.test;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A way to a test's server that can be cut, and then takes new connections. */
final class Relay implements AutoCloseable {
    private final InetAddress host = InetAddress.getByName("127.0.0.1");
    private final ServerSocket listener = new ServerSocket(0, 0, host);
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();

    Relay(int port) throws IOException {
        threads.submit(() -> {
            while (true) {
                var near = listener.accept();
                var far = new Socket(host, port);
                sockets.addAll(List.of(near, far));
                threads.submit(() -> near.getInputStream().transferTo(far.getOutputStream()));
                threads.submit(() -> far.getInputStream().transferTo(near.getOutputStream()));
            }
        });
    }

    String address() {
        return host.getHostAddress() + "(" + listener.getLocalPort() + ")";
    }

    void cut() throws IOException {
        for (var socket : sockets) {
            socket.close();
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
        cut();
        threads.shutdown();
    }
}
