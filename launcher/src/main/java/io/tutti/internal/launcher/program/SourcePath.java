package io.tutti.internal.launcher.program;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.ForwardingJavaFileObject;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;

/** Where the compiler finds the other sources of a {@link SourceFile}. */
final class SourcePath extends ForwardingJavaFileManager<StandardJavaFileManager> {
    SourcePath(JavaCompiler compiler) {
        super(compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8));
    }

    /** Some editors write one, and the compiler refuses it. */
    static String withoutByteOrderMark(CharSequence text) {
        return text.toString().replaceFirst("^\uFEFF", "");
    }

    /** Looks in this directory first, and then on the class path. */
    void startAt(Path root) throws IOException {
        List<Path> entries = new ArrayList<>(List.of(root));
        fileManager.getLocationAsPaths(StandardLocation.CLASS_PATH).forEach(entries::add);
        fileManager.setLocationFromPaths(StandardLocation.SOURCE_PATH, entries);
    }

    @Override
    public Iterable<JavaFileObject> list(Location location, String name, Set<JavaFileObject.Kind> kinds, boolean isDeep)
            throws IOException {
        List<JavaFileObject> files = new ArrayList<>();
        for (JavaFileObject file : super.list(location, name, kinds, isDeep)) {
            files.add(location == StandardLocation.SOURCE_PATH ? new Source(file) : file);
        }
        return files;
    }

    @Override
    public String inferBinaryName(Location location, JavaFileObject file) {
        return super.inferBinaryName(location, file instanceof Source source ? source.original() : file);
    }

    private static final class Source extends ForwardingJavaFileObject<JavaFileObject> {
        Source(JavaFileObject original) {
            super(original);
        }

        JavaFileObject original() {
            return fileObject;
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) throws IOException {
            return withoutByteOrderMark(super.getCharContent(ignoreEncodingErrors));
        }
    }
}
