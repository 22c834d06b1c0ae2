package io.tutti.internal.testkit;

import io.tutti.testkit.MpiTest;
import java.lang.annotation.Annotation;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.LifecycleMethodExecutionExceptionHandler;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.jupiter.api.extension.TestExecutionExceptionHandler;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.ModifierSupport;

/** Lets JUnit order the calls into a test class and find their arguments, and then makes them on the ranks instead. */
public final class RanksExtension
        implements TestTemplateInvocationContextProvider,
                ParameterResolver,
                InvocationInterceptor,
                BeforeEachCallback,
                AfterEachCallback,
                TestExecutionExceptionHandler,
                LifecycleMethodExecutionExceptionHandler {
    private static final Namespace STATE = Namespace.create(RanksExtension.class);
    private static final String LEFT_TO_PROCESSES = "a static @BeforeAll method that has not run in this JVM";

    /** JUnit makes the one instance that a test needs. */
    public RanksExtension() {
        JUnitVersion.check();
    }

    /** Beside another template, such as {@code @ParameterizedTest}, that one makes the invocations. */
    @Override
    public boolean supportsTestTemplate(ExtensionContext context) {
        Method test = context.getRequiredTestMethod();
        return AnnotationSupport.isAnnotated(test, MpiTest.class)
                && Stream.of(test.getAnnotations())
                        .map(Annotation::annotationType)
                        .filter(type -> type != MpiTest.class && !AnnotationSupport.isAnnotated(type, MpiTest.class))
                        .noneMatch(type -> AnnotationSupport.isAnnotated(type, TestTemplate.class));
    }

    @Override
    public Stream<TestTemplateInvocationContext> provideTestTemplateInvocationContexts(ExtensionContext context) {
        if (AnnotationSupport.isAnnotated(context.getElement(), Test.class)) {
            throw new ExtensionConfigurationException("@MpiTest takes the place of @Test: remove that");
        }
        return JobSpec.of(context).stream().map(spec -> new TestTemplateInvocationContext() {
            @Override
            public String getDisplayName(int index) {
                return spec.ranks() == 1 ? "1 rank" : spec.ranks() + " ranks";
            }

            @Override
            public List<Extension> getAdditionalExtensions() {
                return List.of((BeforeEachCallback) test -> begin(test, List.of(spec)));
            }
        });
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return TestMethodCall.isRanksOwn(parameter.getParameter().getType());
    }

    @Override
    public @Nullable Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
        if (context.getTestMethod().isEmpty()) {
            throw new ExtensionConfigurationException("a "
                    + parameter.getParameter().getType().getSimpleName()
                    + " lasts for one test: take it in @BeforeEach, not in " + parameter.getDeclaringExecutable());
        }
        return null;
    }

    @Override
    public ExtensionContextScope getTestInstantiationExtensionContextScope(ExtensionContext root) {
        return ExtensionContextScope.TEST_METHOD;
    }

    @Override
    public <T> T interceptTestClassConstructor(
            Invocation<T> invocation, ReflectiveInvocationContext<Constructor<T>> call, ExtensionContext context)
            throws Throwable {
        Fixtures.record(call, context);
        Optional<T> hollow = Fixtures.hollow(call.getExecutable(), context);
        if (hollow.isEmpty()) {
            return invocation.proceed();
        }
        invocation.skip();
        return hollow.get();
    }

    @Override
    public void interceptBeforeAllMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        Fixtures.record(call, context);
        if (!runHereForThreads(invocation, context) && ModifierSupport.isStatic(call.getExecutable())) {
            context.getStore(STATE).put(LEFT_TO_PROCESSES, call.getExecutable());
        }
    }

    @Override
    public void interceptAfterAllMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        runHereForThreads(invocation, context);
    }

    /** Where a whole class runs on processes, this JVM is no rank, and must not try to become one. */
    private static boolean runHereForThreads(Invocation<Void> invocation, ExtensionContext context) throws Throwable {
        boolean hasThreads = JobSpec.of(context).get(0).hasThreads();
        if (hasThreads) {
            invocation.proceed();
        } else {
            invocation.skip();
        }
        return hasThreads;
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        if (!supportsTestTemplate(context)) {
            begin(context, JobSpec.of(context));
        }
    }

    private static void begin(ExtensionContext context, List<JobSpec> shapes) {
        Object skipped = context.getStore(STATE).get(LEFT_TO_PROCESSES);
        if (skipped != null && shapes.get(0).hasThreads()) {
            throw new ExtensionConfigurationException(
                    "a test on THREADS cannot be in a class of processes with " + skipped + " as @BeforeAll");
        }
        TestCalls script = new TestCalls(context, shapes);
        context.getStore(STATE).put(TestCalls.class, script);
        script.begin();
    }

    private static Optional<TestCalls> script(ExtensionContext context) {
        return Optional.ofNullable(context.getStore(STATE).get(TestCalls.class, TestCalls.class));
    }

    @Override
    public void interceptBeforeEachMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        forward(invocation, call, context, false);
    }

    @Override
    public void interceptTestMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        forward(invocation, call, context, false);
    }

    @Override
    public void interceptTestTemplateMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        forward(invocation, call, context, false);
    }

    @Override
    public <T> T interceptTestFactoryMethod(
            Invocation<T> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context) {
        throw new ExtensionConfigurationException("a @TestFactory cannot run on ranks: use @ParameterizedTest");
    }

    @Override
    public void interceptAfterEachMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        forward(invocation, call, context, true);
    }

    private static void forward(
            Invocation<Void> invocation,
            ReflectiveInvocationContext<Method> call,
            ExtensionContext context,
            boolean isCleanUp)
            throws Throwable {
        invocation.skip();
        script(context)
                .orElseThrow()
                .invoke(new TestCalls.Step(
                        call.getTarget().orElseThrow().getClass(),
                        new TestMethodCall(call.getExecutable(), call.getArguments()),
                        isCleanUp));
    }

    @Override
    public void afterEach(ExtensionContext context) {
        script(context).ifPresent(TestCalls::end);
    }

    @Override
    public void handleTestExecutionException(ExtensionContext context, Throwable thrown) throws Throwable {
        throw script(context).map(script -> script.explain(thrown)).orElse(thrown);
    }

    @Override
    public void handleBeforeEachMethodExecutionException(ExtensionContext context, Throwable thrown) throws Throwable {
        handleTestExecutionException(context, thrown);
    }

    @Override
    public void handleAfterEachMethodExecutionException(ExtensionContext context, Throwable thrown) throws Throwable {
        handleTestExecutionException(context, thrown);
    }
}
