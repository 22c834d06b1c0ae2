package io.tutti.internal.launcher;

import io.tutti.internal.launcher.job.StatusFile;
import io.tutti.internal.runtime.bootstrap.JobDirectory;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code tutti status}. */
@Command(name = "status", description = "Show what each rank of a running job is doing.")
final class StatusCommand implements Callable<Integer> {
    private static final int NO_JOB = 1;

    @Parameters(
            arity = "0..1",
            paramLabel = "PID",
            description = "The process id of the job's launcher. Default: all your jobs that were launched here.")
    @Nullable
    Long pid;

    /** Jobs are found through their shared memory, whose place is a setting. */
    @Mixin
    SettingOptions settings = new SettingOptions();

    @Override
    public Integer call() throws IOException {
        List<StatusFile> jobs = StatusFile.findAll(JobDirectory.root(settings.over(System.getenv()))).stream()
                .filter(job -> pid == null || job.pid() == pid)
                .toList();
        if (jobs.isEmpty()) {
            System.err.println("tutti: no job of yours is running here" + (pid == null ? "" : " with launcher " + pid));
            return NO_JOB;
        }
        for (StatusFile job : jobs) {
            System.out.println("job " + job.pid());
            try {
                System.out.println(job.ask());
            } catch (IOException e) {
                System.out.println("  its launcher does not answer: " + e.getMessage());
            }
        }
        return 0;
    }
}
