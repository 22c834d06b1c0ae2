package io.tutti.internal.launcher.program;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import io.tutti.internal.launcher.LaunchException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/** A program's {@code .java} file. It is compiled once for all ranks, so that its errors show once. */
final class SourceFile extends SimpleJavaFileObject {
    private final Path path;
    private final String text;

    SourceFile(Path path) throws IOException {
        super(path.toUri(), Kind.SOURCE);
        this.path = path;
        text = SourcePath.withoutByteOrderMark(new String(Files.readAllBytes(path), StandardCharsets.UTF_8));
    }

    /** Returns the main class: the one named like the file, or else the first. */
    String compile(String classPath, Path output) throws IOException {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        try (SourcePath sources = new SourcePath(compiler)) {
            return compile(compiler, sources, classPath, output);
        }
    }

    private String compile(JavaCompiler compiler, SourcePath sources, String classPath, Path output)
            throws IOException {
        DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
        List<String> options = List.of("-proc:none", "-g", "-cp", classPath, "-d", output.toString());
        JavacTask task = (JavacTask) compiler.getTask(null, sources, diagnostics, options, null, List.of(this));
        CompilationUnitTree unit = task.parse().iterator().next();
        List<String> classes = unit.getTypeDecls().stream()
                .filter(ClassTree.class::isInstance)
                .map(type -> ((ClassTree) type).getSimpleName().toString())
                .toList();
        String prefix = unit.getPackageName() == null ? "" : unit.getPackageName() + ".";
        if (errors(diagnostics).isEmpty()) {
            sources.startAt(root(prefix));
            task.generate();
        }
        if (!errors(diagnostics).isEmpty()) {
            throw new LaunchException(path + " does not compile:\n" + errors(diagnostics));
        }
        if (classes.isEmpty()) {
            throw new LaunchException(path + " declares no class");
        }
        String namesake = path.getFileName().toString().replaceFirst("\\.java$", "");
        return prefix + (classes.contains(namesake) ? namesake : classes.get(0));
    }

    /** The directory above those of its package, or its own if it is not where its package says. */
    private Path root(String packagePrefix) {
        String directory = path.toAbsolutePath().normalize().getParent() + "/";
        String tail = "/" + packagePrefix.replace('.', '/');
        return Path.of(
                directory.endsWith(tail) ? directory.substring(0, directory.length() - tail.length() + 1) : directory);
    }

    private static String errors(DiagnosticCollector<JavaFileObject> diagnostics) {
        return diagnostics.getDiagnostics().stream()
                .filter(diagnostic -> diagnostic.getKind() == Diagnostic.Kind.ERROR)
                .map(Object::toString)
                .collect(Collectors.joining("\n"));
    }

    @Override
    public CharSequence getCharContent(boolean ignoreEncodingErrors) {
        return text;
    }

    /** As with {@code java File.java}, a public class need not be named like its file. */
    @Override
    public boolean isNameCompatible(String simpleName, Kind kind) {
        return kind == Kind.SOURCE && !simpleName.endsWith("-info");
    }
}
