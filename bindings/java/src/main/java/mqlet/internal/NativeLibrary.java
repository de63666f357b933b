package mqlet.internal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Loads the Rust library that is packed in the jar. */
final class NativeLibrary {
    private NativeLibrary() {
    }

    static void load() {
        var given = System.getProperty("mqlet.library");
        if (given != null) {
            System.load(Path.of(given).toAbsolutePath().toString());
            return;
        }
        var name = System.mapLibraryName("mqlet_java");
        var resource = System.getProperty("os.arch") + "/" + name;
        try (var library = NativeLibrary.class.getResourceAsStream(resource)) {
            if (library == null) {
                throw new UnsatisfiedLinkError("this jar of mqlet has no " + resource
                    + ": build it on this platform, or name the library in -Dmqlet.library");
            }
            // Only its owner may write to this file, so nobody can swap the code in it.
            var file = Files.createTempFile("", name).toAbsolutePath();
            try {
                try (var out = Files.newOutputStream(file)) {
                    library.transferTo(out);
                }
                System.load(file.toString());
            } finally {
                // Windows cannot delete a library that is loaded.
                if (!file.toFile().delete()) {
                    file.toFile().deleteOnExit();
                }
            }
        } catch (IOException error) {
            throw new UnsatisfiedLinkError("cannot unpack " + name + " into java.io.tmpdir ("
                + error + "): name a copy of it in -Dmqlet.library");
        }
    }
}
